"""What shows in Jupyter."""

import html
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Figure:
    """A plot, as the text of an SVG file."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def framed(page: str) -> str:
    """A whole page in a frame, so that its style stays out of the notebook."""
    style = "width: 100%; height: 40em; border: 0; background: white"
    return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'
