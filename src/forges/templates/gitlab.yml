# Replays each merge request with tdd. Give this file a code owner, and name it in .gitlab-ci.yml:
#   include:
#     - local: .gitlab/tdd.yml
tdd:
  # Name another, if your pipeline lists its stages without this one.
  stage: test
  # The image must also hold whatever the tests need.
  image: node:NODE_VERSION
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script: []
  script:
    # From the target branch, so that a branch cannot change its own judge.
    - BASE="refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:$BASE"
    - TDD_HOME=$(mktemp -d)
    - |
      if ! git show "$BASE:.gitlab/tdd-audit.tgz" > "$TDD_HOME/tdd-audit.tgz"; then
        echo "The target branch lacks .gitlab/tdd-audit.tgz. Run tdd init, and commit that file to it."
        exit 2
      fi
    - (cd "$TDD_HOME" && echo '{}' > package.json && npm install --ignore-scripts --no-audit --no-fund ./tdd-audit.tgz)
    - PATH="$TDD_HOME/node_modules/.bin:$PATH"
    - tdd audit --format junit --output tdd-report.xml
  artifacts:
    when: always
    reports:
      junit: tdd-report.xml
