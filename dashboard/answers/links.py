"""Making links and opening them."""

from dashboard import links
from dashboard.library import offered, open_model
from dashboard.live.request import Reply, Request
from dashboard.view import View


class MakeLink(Request):
    kind = "makeLink"

    view: View

    def answer(self) -> Reply:
        return {"token": links.encode(links.Link(weights=self.chosen.hash, view=self.view))}


class OpenLink(Request):
    kind = "openLink"

    token: str

    def answer(self) -> Reply:
        link = links.decode(self.token)
        model = open_model(link.view.model if link.view.model in offered() else None)
        view = link.view.model_dump(by_alias=True) | {"model": model.name}
        return {"view": view, "otherWeights": model.hash != link.weights}
