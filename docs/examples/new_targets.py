"""What else does a regulator control?

usage: TRND_URL=... TRND_TOKEN=... new_targets.py REGULATOR EXPRESSION NETWORK GENES
"""
import os
import sys
from pathlib import Path
from typing import Any

import requests


def call(method: str, path: str, **more: Any) -> Any:
    url = os.environ["TRND_URL"].rstrip("/") + "/api/v1/" + path
    headers = {"Authorization": "Bearer " + os.environ["TRND_TOKEN"]}
    reply = requests.request(method, url, headers=headers, **more)
    if not reply.ok:
        sys.exit(reply.json()["detail"])
    return reply.json()


def upload(collection: str, path: str) -> Any:
    with open(path, "rb") as file:
        return call("POST", collection, params={"name": Path(path).name}, data=file)["id"]


regulator, expression, network, genes = sys.argv[1:]
params = {
    "expression": upload("datasets", expression),
    "network": upload("networks", network),
    "genes": upload("annotations", genes),
    "of_regulators": [regulator],
}
job = call("POST", "jobs", json={"kind": "reconstruct", "params": params})
while job["state"] in ("queued", "running"):
    job = call("GET", f"jobs/{job['id']}", params={"wait": 60})
if job["state"] != "succeeded":
    sys.exit(job.get("error", {}).get("detail", job["state"]))

links = call("GET", f"jobs/{job['id']}/tables/links", params={"known": "false", "limit": 20})
for link in links["rows"]:
    print(link["target_name"], link["sign"], round(link["score"], 2), sep="\t")
