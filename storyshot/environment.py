"""What the surrounding CI system says about this run."""

import os

_EXACT_QUEUE_SIGNS = {"GITHUB_EVENT_NAME": "merge_group", "CI_MERGE_REQUEST_EVENT_TYPE": "merge_train"}
_QUEUE_BRANCHES = ("gh-readonly-queue/", "mergify/merge-queue/", "tmp-mergify/merge-queue/", "gtmq_")
_BRANCH_VARIABLES = (
    "GITHUB_REF",
    "GITHUB_HEAD_REF",
    "CI_COMMIT_REF_NAME",
    "CIRCLE_BRANCH",
    "BUILDKITE_BRANCH",
    "BUILD_SOURCEBRANCH",
    "SYSTEM_PULLREQUEST_SOURCEBRANCH",
    "BRANCH_NAME",
    "CHANGE_BRANCH",
    "GIT_BRANCH",
    "TRAVIS_BRANCH",
    "TRAVIS_PULL_REQUEST_BRANCH",
    "BITBUCKET_BRANCH",
    "DRONE_SOURCE_BRANCH",
    "CODEBUILD_WEBHOOK_HEAD_REF",
)
_CI_VARIABLES = (
    "CI",
    "GITHUB_ACTIONS",
    "GITLAB_CI",
    "TF_BUILD",
    "JENKINS_URL",
    "TEAMCITY_VERSION",
    "CIRCLECI",
    "BUILDKITE",
    "CODEBUILD_BUILD_ID",
)
_COMMIT_VARIABLES = (
    "GITHUB_SHA",
    "CI_COMMIT_SHA",
    "CIRCLE_SHA1",
    "BUILDKITE_COMMIT",
    "BUILD_SOURCEVERSION",
    "BITBUCKET_COMMIT",
    "TRAVIS_COMMIT",
    "GIT_COMMIT",
)
_PULL_REQUEST_VARIABLES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_IID", "SYSTEM_PULLREQUEST_PULLREQUESTID")


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "false", "no", "off")


def ci_sign() -> str | None:
    """The variable that shows this to be CI."""
    return next(filter(_is_on, _CI_VARIABLES), None)


def verify_only_sign() -> str | None:
    """The variable that makes this a verify-only run. Anyone can name a branch, so it only ever tightens."""
    if _is_on("STORYSHOT_VERIFY_ONLY"):
        return "STORYSHOT_VERIFY_ONLY is set"
    for variable, value in _EXACT_QUEUE_SIGNS.items():
        if os.environ.get(variable) == value:
            return f"{variable} is {value}"
    for variable in _BRANCH_VARIABLES:
        # Jenkins puts the remote before the branch.
        branch = os.environ.get(variable, "").removeprefix("refs/heads/").removeprefix("origin/")
        if branch.startswith(_QUEUE_BRANCHES):
            return f"{variable} is a merge queue's branch"
    return None


def is_pull_request() -> bool:
    return any(map(_is_on, _PULL_REQUEST_VARIABLES))


def ci_commit() -> str | None:
    return next((os.environ[name] for name in _COMMIT_VARIABLES if os.environ.get(name)), None)
