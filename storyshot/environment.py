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
    "TRAVIS_BRANCH",
)
_CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION")
_COMMIT_VARIABLES = ("GITHUB_SHA", "CI_COMMIT_SHA", "CIRCLE_SHA1", "BUILDKITE_COMMIT", "BUILD_SOURCEVERSION")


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
        if os.environ.get(variable, "").removeprefix("refs/heads/").startswith(_QUEUE_BRANCHES):
            return f"{variable} is a merge queue's branch"
    return None


def ci_commit() -> str | None:
    return next((os.environ[name] for name in _COMMIT_VARIABLES if os.environ.get(name)), None)
