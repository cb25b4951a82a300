"""Turn samples into Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean, median, median_low

from benchmarks.harness.job import Sample
from benchmarks.harness.measure import Usage
from benchmarks.harness.peer_runs import LOST_PIXEL, PLAYWRIGHT_VERIFYING, STORYCAP
from benchmarks.harness.storyshot_runs import VERIFYING

_PEERS = {STORYCAP: "storycap", PLAYWRIGHT_VERIFYING: "Playwright loop", LOST_PIXEL: "Lost Pixel"}


def markdown(rows: Sequence[Mapping[str, object]]) -> str:
    """A table whose headings are the rows' keys."""
    lines: list[Iterable[object]] = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def medians(samples: Sequence[Sample]) -> dict[str, Sample]:
    """One sample for each row, with the median of every figure."""
    rows = {}
    for row in dict.fromkeys(sample.row for sample in samples):
        repeats = [sample for sample in samples if sample.row == row]
        usage = Usage(
            seconds=median(each.usage.seconds for each in repeats),
            cpu_seconds=median(each.usage.cpu_seconds for each in repeats),
            peak_megabytes=median(each.usage.peak_megabytes for each in repeats),
            exit_code=max(each.usage.exit_code for each in repeats),
        )
        notes = "; ".join(dict.fromkeys(each.note for each in repeats if each.note))
        rows[row] = Sample(row, repeats[0].workers, median_low(each.shots for each in repeats), usage, notes)
    return rows


def catalog_table(samples: Sequence[Sample]) -> str:
    """Speed is set against each peer; CPU and memory against the fastest one."""
    rows = medians(samples)
    peers = [rows[row] for row in _PEERS if row in rows]
    return markdown([_figures(row) | _ratios(row, peers) | {"Notes": row.note} for row in rows.values()])


def summary(catalogs: Iterable[Sequence[Sample]]) -> list[str]:
    """How a verifying run stands against each peer, over the catalogs on which both ran."""
    tables = [medians(samples) for samples in catalogs]
    lines = []
    for peer, name in _PEERS.items():
        ratios = [
            rows[VERIFYING].shots_per_second / rows[peer].shots_per_second
            for rows in tables
            if VERIFYING in rows and peer in rows
        ]
        if len(ratios) > 1:
            lines.append(
                f"- Verifying against {name} on {len(ratios)} catalogs: "
                f"geometric mean {geometric_mean(ratios):.2f}×, lowest {min(ratios):.2f}×."
            )
    return lines


def _figures(row: Sample) -> dict[str, str]:
    return {
        "Run": row.row,
        "Workers": str(row.workers),
        "Shots": str(row.shots),
        "Seconds": f"{row.usage.seconds:.1f}",
        "Shots/s": f"{row.shots_per_second:.2f}",
        "CPU seconds": f"{row.usage.cpu_seconds:.1f}",
        "Peak MB": f"{row.usage.peak_megabytes:.0f}",
    }


def _ratios(row: Sample, peers: Sequence[Sample]) -> dict[str, str]:
    if not peers:
        return {}
    fastest = max(peers, key=lambda peer: peer.shots_per_second)
    name = _PEERS[fastest.row]
    return {
        **{
            f"Speed ÷ {_PEERS[peer.row]}": ratio(row.shots_per_second, peer.shots_per_second)
            for peer in peers
        },
        f"CPU per shot ÷ {name}": ratio(
            row.usage.cpu_seconds * fastest.shots, fastest.usage.cpu_seconds * row.shots
        ),
        f"Memory ÷ {name}": ratio(row.usage.peak_megabytes, fastest.usage.peak_megabytes),
    }


def ratio(value: float, reference: float) -> str:
    return f"{value / reference:.2f}×" if reference else "n/a"
