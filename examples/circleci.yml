# For .circleci/config.yml. A branch of GitHub's, Mergify's or Graphite's queue is verify-only by itself.
version: 2.1

jobs:
  storyshot:
    docker:
      - image: cimg/python:3.13-node
    environment:
      # FILL IN: the repository that holds storyshot, and a tag or commit of it.
      STORYSHOT_REPOSITORY: https://github.com/OWNER/storyshot
      STORYSHOT_REF: REF
    steps:
      - checkout
      - run: npm ci
      - run: npm run build-storybook
      - run:
          name: Install storyshot and its browser
          command: |
            git init --quiet /tmp/storyshot
            git -C /tmp/storyshot fetch --depth 1 "$STORYSHOT_REPOSITORY" "$STORYSHOT_REF"
            git -C /tmp/storyshot checkout --quiet FETCH_HEAD
            pip install --requirement /tmp/storyshot/requirements/runtime.txt /tmp/storyshot
            storyshot install --with-deps
      - run:
          name: Run storyshot
          command: |
            if [ "$CIRCLE_BRANCH" = main ]; then export STORYSHOT_VERIFY_ONLY=1; fi
            storyshot run
      - run:
          name: Pack the results
          when: always
          command: |
            storyshot report --format junit --output /tmp/reports/storyshot.xml
            python -m zipfile --create /tmp/storyshot-results.zip storyshot-results
      - store_test_results:
          path: /tmp/reports
      - store_artifacts:
          path: /tmp/storyshot-results.zip

workflows:
  visual-tests:
    jobs: [storyshot]
