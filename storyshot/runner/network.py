"""What this run's stories may reach, and the HAR file that records or answers them."""

from storyshot.capture.network import Archive, NetworkPolicy
from storyshot.config.mocks import Har
from storyshot.hosting.site import Site
from storyshot.runner.job import Job


def network_policy(job: Job, site: Site) -> NetworkPolicy:
    origins: list[str] = []
    if job.config.pages:
        from storyshot.pages import origins_of

        origins = origins_of(job.index.stories)
    archive = _archive(job, [site.origin, *origins]) if job.config.har or job.options.record_har else None
    return NetworkPolicy(site, job.config.network, job.options.offline, origins, archive)


def _archive(job: Job, own_origins: list[str]) -> Archive:
    from storyshot.capture.har import Recording, Replay

    config, options = job.config, job.options
    har = config.har or Har()
    path = config.root / har.path
    if not options.record_har:
        return Replay(path, own_origins)
    if not config.har:
        job.ledger.warn(f"Add `har: {har.path}` to the config to replay what this run has recorded.")
    is_partial = bool(options.stories or options.modes or options.shard)
    return Recording(path, own_origins, har.content_types, job.secrets, extend=is_partial)
