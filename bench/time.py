"""Checks and times the programs that prepare.js put beside this file, and prints a table.

Usage: python3 time.py [SIDE]
SIDE is the side of the images: 2048 suits a CPU device and 8192 a GPU.
"""

import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROUNDS = 3


def run(command: list[str], cwd: Path = FOLDER) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed in {cwd}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def milliseconds(program: Path, arguments: list[str]) -> float:
    said = run([str(program), *arguments, "--benchmarks=all", "--benchmark_min_time=0.3"])
    return 1000 * float(re.findall(r"best case of (\S+) sec/iter", said)[0])


def main() -> None:
    side = int(sys.argv[1]) if len(sys.argv) > 1 else 2048
    rows = []
    for name, template in json.loads((FOLDER / "cases.json").read_text()).items():
        arguments = template.replace("N", str(side)).replace("M", str(side // 4)).split()
        project = FOLDER / "ours" / name
        print(f"{name}: {run(['make', '-s', '-j4', 'check'], project)}", end="", file=sys.stderr)
        programs = [FOLDER / "halide" / f"{name}.opencl", project / "pipeline"]
        # The two take turns, so that a change in the machine's load meets both.
        rounds = [[milliseconds(program, arguments) for program in programs] for _ in range(ROUNDS)]
        rows.append((name, *map(min, zip(*rounds))))

    print("| Pipeline | Halide 14, ms | Ours, ms | Speed-up |\n|---|---|---|---|")
    for name, halide, ours in rows:
        print(f"| {name} | {halide:.3f} | {ours:.3f} | {halide / ours:.2f}x |")
    mean = statistics.geometric_mean(halide / ours for name, halide, ours in rows if name != "histogram")
    print(f"| Geometric mean, without histogram | | | {mean:.2f}x |")


main()
