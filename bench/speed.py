#!/usr/bin/env python3
"""Times everything that users call, beside the peers, on two cores, and prints Markdown.

It takes under eight minutes. TAGLINE is in a build folder that also has the library and, from
-DTAGLINE_PYTHON=ON, the Python package. Profiles need `perf`.

--keep names a folder of trained models, such as fast.tagline. Any other preset's model comes from the
`training` section, where all but the default preset get one epoch: speed does not depend on the weights.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from measure import Bench, new_parser
from timing import commands, libraries, machine, tagging, threads, training
from timing.lab import Lab

SECTIONS = {
    "machine": machine.report,
    "training": training.report,
    "tagging": tagging.against_peers,
    "sizes": tagging.by_size,
    "formats": tagging.by_format,
    "kernels": tagging.by_instruction_set,
    "commands": commands.report,
    "libraries": libraries.report,
    "threads": threads.report,
    "spark": libraries.report_spark,
}
USUAL = [name for name in SECTIONS if name != "spark"]  # which needs pyspark and Java, and a minute more


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=SECTIONS, default=USUAL, metavar="SECTION", help=", ".join(SECTIONS)
    )
    parser.add_argument("--trial", action="store_true", help="tiny sizes, to check that everything runs")
    given = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(
            Bench(given.tagline.resolve(), given.data, given.peers, Path(scratch)), given.keep, given.trial
        )
        for name in given.only:
            started = time.perf_counter()
            SECTIONS[name](lab)
            print(f"({name}: {time.perf_counter() - started:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main()
