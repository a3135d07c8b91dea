"""A running server's rate under eight clients, and whether each answer belongs to its own photo.

Usage: serve.py URL RECORDS.jsonl [--seconds 60]

RECORDS is what `signreader read PHOTOS --json` wrote.
"""

import argparse
import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

CLIENTS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("records", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    records = list(map(json.loads, options.records.read_text("utf-8").splitlines()))
    start = time.perf_counter()

    def client(seed: int) -> Counter[str]:
        counts, rng = Counter[str](), random.Random(seed)
        with httpx.Client(timeout=60) as connection:
            while time.perf_counter() - start < options.seconds:
                record = rng.choice(records)
                upload = record["source"], Path(record["source"]).read_bytes()
                answer = connection.post(f"{options.url}/read", files={"file": upload})
                counts["right" if answer.json() == record else "wrong"] += 1
        return counts

    with ThreadPoolExecutor(CLIENTS) as pool:
        counts = sum(pool.map(client, range(CLIENTS)), Counter[str]())
    rate = round(counts.total() / (time.perf_counter() - start), 2)
    print(json.dumps({"right": counts["right"], "wrong": counts["wrong"], "photos_per_second": rate}))


if __name__ == "__main__":
    main()
