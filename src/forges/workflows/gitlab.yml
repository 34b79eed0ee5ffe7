# Replays each merge request with tdd. Give this file a code owner, and name it in .gitlab-ci.yml:
#   include:
#     - local: .gitlab/tdd.yml

# WORKFLOW
tdd:
  # PLACE
  needs: []
  cache: []
  variables:
    GIT_DEPTH: 0
    # SUBMODULES
  before_script:
    # TOOLCHAINS
  script:
    - BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}
    - git fetch --quiet origin "+refs/heads/$BASE:refs/remotes/origin/$BASE"
    - |
      TDD_HOME=$(mktemp -d)
      # INSTALL
      PATH=$TDD_HOME/node_modules/.bin:$PATH
    # The author may not accept their own review, so ask who that is. Without an answer, nobody may.
    - |
      export TDD_MERGE_REQUESTS=$TDD_HOME/merge-requests.json
      curl -fsS --max-time 60 --get --header "JOB-TOKEN: $CI_JOB_TOKEN" --output "$TDD_MERGE_REQUESTS" \
        ${CI_SERVER_TLS_CA_FILE:+--cacert "$CI_SERVER_TLS_CA_FILE"} \
        --data-urlencode "source_branch=${CI_MERGE_REQUEST_SOURCE_BRANCH_NAME:-$CI_COMMIT_BRANCH}" \
        "$CI_API_V4_URL/projects/${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}/merge_requests?per_page=100" || true
    # The job's token is in git's settings and in the environment. The branch's code must find it in neither.
    - |
      find .git -type f -name config -exec sed -i -E -e 's#(https?://)[^/@]*@#\1#' -e '/extraheader/Id' {} +
      git config --local --unset-all include.path || true
      rm -f "$PWD.tmp/.gitlab-runner.ext.conf"
      # TOKENS
    # AUDIT
  artifacts:
    when: always
    reports:
      junit: tdd-report.xml
