"""A suite's tables, as Markdown and as JSON."""

import json
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from .places import REPOSITORY
from .race import Spread

FORMAT_VERSION = 1

Cell = str | int | float | Spread | None


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[dict[str, Cell]]
    """Keys are column headings, with their units. A row may leave columns out."""
    facts: dict[str, str | int] = field(default_factory=dict)
    """What the title says, for programs: the corpus, its size, the settings."""
    packages: Sequence[str] = ()
    """The Python packages that were timed. Their versions are recorded."""


def markdown(table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.rows for column in row))
    lines = [columns, ["---"] * len(columns)]
    lines += [[cell_text(row.get(column)) for column in columns] for row in table.rows]
    return f"### {table.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cell_text(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case str():
            return cell
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:,.0f}" if cell >= 1000 else f"{cell:#.4g}".rstrip(".")
        case Spread(samples):
            low, median, high = (cell_text(float(x)) for x in summary(cell))
            return f"{median} ({low} to {high})" if len(samples) > 1 else median


def summary(spread: Spread) -> tuple[float, float, float]:
    return min(spread.samples), spread.median, max(spread.samples)


def cell_json(cell: Cell) -> object:
    if isinstance(cell, Spread):
        low, median, high = (round(value, 4) for value in summary(cell))
        samples = [round(value, 4) for value in cell.samples]
        return {"median": median, "low": low, "high": high, "samples": samples}
    return round(cell, 4) if isinstance(cell, float) else cell


def save(file: Path, command: str, tables: Sequence[Table]) -> None:
    packages = sorted({package for table in tables for package in table.packages})
    report = {
        "formatVersion": FORMAT_VERSION,
        "command": command,
        "hardware": hardware(),
        "versions": {
            "pairmill": commit(),
            "node": output_of("node", "--version").removeprefix("v"),
            "python": platform.python_version(),
            **{
                each.name: each.version
                for each in metadata.distributions()
                if each.name in packages
            },
        },
        "tables": [
            {
                "title": table.title,
                **table.facts,
                "rows": [{key: cell_json(cell) for key, cell in row.items()} for row in table.rows],
            }
            for table in tables
        ],
    }
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(report, indent=2) + "\n")


def hardware() -> dict[str, str | int | None]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return {
        "cpu": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "memoryBytes": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        "system": f"{platform.system()} {platform.machine()}",
    }


def commit() -> str:
    if not (REPOSITORY / ".git").exists():
        return "unknown"
    changes = output_of("git", "status", "--porcelain", "--", "packages", "apps/cli")
    return output_of("git", "rev-parse", "--short", "HEAD") + ("-modified" if changes else "")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=REPOSITORY, text=True).strip()
