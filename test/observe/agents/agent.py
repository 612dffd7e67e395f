"""A scripted agent with no hooks. Its steps are JSON, from its argument or one list for each line typed."""
import json
import subprocess
import sys


def act(kind, what, text=None):
    if kind in ("sh", "run"):
        done = subprocess.run(what, shell=kind == "sh", stdin=subprocess.DEVNULL, capture_output=True, text=True)
        print(f"{done.stdout}{done.stderr}[{'ok' if done.returncode == 0 else 'failed'}]", flush=True)
    if kind in ("read", "edit"):
        with open(what) as file:
            text = file.read() + (text or "")
    if kind in ("write", "edit"):
        with open(what, "w") as file:
            file.write(text)


if len(sys.argv) == 1:
    print("ready", flush=True)
for turn, line in enumerate(sys.argv[1:] or sys.stdin, 1):
    for step in json.loads(line):
        act(*step)
    print(f"turn {turn} done", flush=True)
