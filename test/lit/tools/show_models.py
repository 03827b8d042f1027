"""Prints pm-model's JSON, from standard input, as a line a model for FileCheck."""

import json
import sys


def main():
    models = json.load(sys.stdin)["models"]
    for model in sorted(models, key=lambda model: (model["callpath"], model["metric"])):
        growth = " ".join(
            f"{name}^{factor['power']}" + " log" * factor["log"]
            for name, factor in sorted(model["growth"].items())
        )
        formula = model.get("prior") if model["metric"] == "time" else model["expression"]
        print(f"{model['callpath']} {model['metric']}: {formula}; grows as {growth or 1};")


main()
