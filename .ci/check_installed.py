"""Checks an installed calsynth. Run it with that environment's Python, from outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import calsynth

checkout = Path(__file__).resolve().parent.parent
package = Path(calsynth.__file__).parent
assert package.resolve().is_relative_to(Path(sys.prefix).resolve()), f"{package} is not an installed copy"
assert version("calsynth") == calsynth.__version__

instances = [path.relative_to(checkout) for path in (checkout / "instances").rglob("*.*")]
sources = [path.relative_to(checkout / "src/calsynth") for path in (checkout / "src/calsynth").rglob("*.*")]
for name in ["py.typed", "_native.pyi", *instances, *(path for path in sources if path.suffix not in (".pyc", ".so"))]:
    assert (package / name).is_file(), f"the installed package lacks {name}"


def run(*arguments):
    command = [shutil.which("calsynth", path=sysconfig.get_path("scripts")), *arguments, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


answer = run("synth", "--pieces", "7", "--time-limit", "120", "-o", "seven.json")
assert (answer["status"], len(answer["pieces"]), len(answer["tilings"])) == ("found", 7, 366)
assert "error" not in answer["stats"], answer["stats"]["error"]
assert run("verify", "seven.json")["valid"]
print(f"calsynth {calsynth.__version__} in {package} found and verified: {' '.join(answer['pieces'])}")
