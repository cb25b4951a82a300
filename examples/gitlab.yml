# For .gitlab-ci.yml. A merge train is verify-only by itself.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        STORYSHOT_VERIFY_ONLY: "1"

variables:
  # FILL IN: the repository that holds storyshot, and a tag or commit of it.
  STORYSHOT_REPOSITORY: https://github.com/OWNER/storyshot
  STORYSHOT_REF: REF

catalog:
  stage: build
  image: node:24
  script:
    - npm ci
    - npm run build-storybook
  artifacts:
    paths: [storybook-static]

storyshot:
  stage: test
  # A fixed release of the distribution, because its fonts are part of the renderer.
  image: python:3.13-bookworm
  script:
    - git init --quiet /tmp/storyshot
    - git -C /tmp/storyshot fetch --depth 1 "$STORYSHOT_REPOSITORY" "$STORYSHOT_REF"
    - git -C /tmp/storyshot checkout --quiet FETCH_HEAD
    - pip install --requirement /tmp/storyshot/requirements/runtime.txt /tmp/storyshot
    - storyshot install --with-deps
    - storyshot run
  after_script:
    - storyshot report --format junit --output storyshot-results/junit.xml
  cache:
    key: storyshot
    paths: [.storyshot-cache]
    when: always
  artifacts:
    when: always
    paths: [storyshot-results]
    reports:
      junit: storyshot-results/junit.xml
