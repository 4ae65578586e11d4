# A GitLab job that gates a change and shows its findings in the merge request. See docs/ci.md.
# Set RIPWIRE_SOURCE to what pip should install: the path of a copy of ripwire-py, or the git+https URL of yours.
ripwire:
  stage: test
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
    RIPWIRE_CACHE_DIR: $CI_PROJECT_DIR/.ripwire-cache
  cache:
    key: ripwire
    paths: [.ripwire-cache]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a merge request's report only if the target branch has one too.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - pip install --quiet "${RIPWIRE_SOURCE:?set it to the path or git URL of ripwire-py}"
  script:
    - mkdir -p "$RIPWIRE_CACHE_DIR" && echo '*' > "$RIPWIRE_CACHE_DIR/.gitignore"
    - ripwire-py check --format gitlab > gl-code-quality-report.json || true
    - ripwire-py check
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
