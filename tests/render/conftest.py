import pytest

from calsynth.model.puzzle_files import parse_puzzle

HOSTILE = r'''
name = "</title></script><b>&\"$data"
board = """
<b>&" =1+1 </script>
 <!--    *         *
"""
pieces = ["##", "##"]

[groups]
"<i>" = ['<b>&"', "=1+1"]
other = ["</script>", "<!--"]
'''


@pytest.fixture
def hostile(tmp_path):
    """A puzzle whose name and labels look like markup or a formula. It is also saved as hostile.toml."""
    (tmp_path / "hostile.toml").write_text(HOSTILE)
    return parse_puzzle(HOSTILE)
