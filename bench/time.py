"""Checks and times the programs that prepare.js put beside this file, and prints the tables."""

import argparse
import json
import re
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
CASES = json.loads((FOLDER / "cases.json").read_text())
TARGET_NAMES = {"opencl": "OpenCL", "cuda": "CUDA"}

Times = dict[str, float]


def run(command: list[str], cwd: Path = FOLDER) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed in {cwd}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def milliseconds(command: list[str]) -> float:
    return 1000 * float(re.findall(r"best case of (\S+) sec/iter", run(command))[0])


def arguments_of(name: str, side: int) -> list[str]:
    return CASES[name]["arguments"].replace("N", str(side)).replace("M", str(side // 4)).split()


def tune(name: str, side: int, seconds: int) -> None:
    offload = ["node", "cli/offload.js"]
    tuned = f"tuned/{name}.cpp"
    (FOLDER / "tuned").mkdir(exist_ok=True)
    search = ["tune", f"pipelines/{name}.cpp", *arguments_of(name, side), "--budget", str(seconds)]
    print(f"{name}: {run([*offload, *search, '-o', tuned]).splitlines()[-1]}", file=sys.stderr)
    run([*offload, "compile", tuned, "--force", "-o", f"tuned/{name}"])


def check(project: Path) -> None:
    said = run(["make", "-s", "-j4", "check"], project)
    print(f"{project.relative_to(FOLDER)}: {' '.join(said.split())}", file=sys.stderr)


def measure(name: str, targets: list[str], builds: list[str], side: int, rounds: int) -> Times:
    programs = {f"halide {target}": FOLDER / "halide" / f"{name}.{target}" for target in targets}
    programs |= {build: FOLDER / build / name / "pipeline" for build in builds}
    arguments = [*arguments_of(name, side), "--benchmarks=all", "--benchmark_min_time=0.1"]
    times = dict.fromkeys(programs, float("inf"))
    # The programs take turns, so that a change in the machine's load meets them all.
    for _ in range(rounds):
        for build, program in programs.items():
            times[build] = min(times[build], milliseconds([str(program), *arguments]))
    times["halide"] = min(times[f"halide {target}"] for target in targets)
    if "copiedBytes" in CASES[name]:
        times["copy"] = milliseconds(["./copy_limit", str(CASES[name]["copiedBytes"] * side * side)])
    return times


def print_table(results: dict[str, Times], peers: dict[str, str], ours: dict[str, str]) -> None:
    """Both dictionaries give a column's heading by its key in the results."""
    rows = [["Pipeline", *peers.values(), *ours.values()]]
    rows.append(["---"] * len(rows[0]))
    for name, times in results.items():
        plain = [f"{times[peer]:.3f}" if peer in times else "" for peer in peers]
        compared = [f"{times[build]:.3f} ({times['halide'] / times[build]:.2f}x)" for build in ours]
        rows.append([name, *plain, *compared])
    counted = [times for name, times in results.items() if name != "histogram"]
    means = [statistics.geometric_mean(t["halide"] / t[build] for t in counted) for build in ours]
    rows.append(["Geometric mean, without histogram", *[""] * len(peers), *(f"{m:.2f}x" for m in means)])
    print("".join(f"| {' | '.join(row)} |\n" for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", nargs="?", type=int, default=2048, help="of the images: 8192 on a GPU")
    parser.add_argument("--cuda", action="store_true", help="time the CUDA builds too")
    parser.add_argument("--tune", type=int, metavar="SECONDS", help="search each case; needs Node")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    targets = ["opencl", "cuda"] if options.cuda else ["opencl"]
    chosen = {"auto": "Automatic"} | ({"tuned": "Tuned"} if options.tune else {})
    for name in CASES if options.tune else []:
        tune(name, options.side, options.tune)
    builds = [*targets, *chosen]
    run(["cc", "-O1", "copy_limit.c", "-o", "copy_limit", "-lOpenCL"])
    with ThreadPoolExecutor() as pool:
        list(pool.map(check, [FOLDER / build / name for name in CASES for build in builds]))
    results = {name: measure(name, targets, builds, options.side, options.rounds) for name in CASES}

    peers = {f"halide {target}": f"Halide's {TARGET_NAMES[target]}" for target in targets}
    print_table(results, peers, {target: f"Our {TARGET_NAMES[target]}" for target in targets})
    print_table(results, {"halide": "Halide, as written", "copy": "A copy"}, chosen)


main()
