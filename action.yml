name: tdd audit
description: Replay a pull request's commits, prove that each test failed and then passed unchanged, and check its evidence
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: Further arguments for `tdd audit`, separated by white space
    default: ''
  working-directory:
    description: Any folder in the checkout to audit
    default: .

outputs:
  verdict:
    description: pass, fail, review or error
    value: ${{ steps.audit.outputs.verdict }}

runs:
  using: composite
  steps:
    # The runner has fetched this action at the ref that the workflow names, apart from the branch under audit.
    - name: Build tdd
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [[ $(pwd -P)/ == "$(cd "$GITHUB_WORKSPACE" && pwd -P)"/* ]]; then
          echo "::error::This copy of tdd is in the checkout, where the branch can edit it. Use the action from its own repository."
          exit 2
        fi
        [[ -f dist/cli.js && -d node_modules ]] || npm ci --include=dev --ignore-scripts=false --no-audit --no-fund
    - name: Audit
      id: audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TDD_ARGS: ${{ inputs.args }}
      run: |
        set -f
        node "$GITHUB_ACTION_PATH/bin/tdd.js" audit $TDD_ARGS
