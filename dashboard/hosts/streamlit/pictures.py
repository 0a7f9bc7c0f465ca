"""The route that takes a picture file and answers with the steps that make it an input."""

import base64
import io
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from PIL import Image
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from capsule_core.errors import file_too_large
from capsule_core.ink.image_files import MAX_BYTES
from capsule_core.ink.padding import picture_settings
from capsule_core.ink.pictures import picture_steps
from dashboard.calls.call import Reply, refusal
from dashboard.hosts.streamlit.lanes import LANES
from dashboard.hosts.streamlit.patches import origin_is_allowed
from dashboard.models.library import open_model
from dashboard.models.own_model import own_model


async def picture(request: Request) -> Response:
    if not origin_is_allowed(request):
        return Response(status_code=403)
    try:
        return JSONResponse({"reply": await _receive(request)})
    except ClientDisconnect:  # the user cancelled the upload
        return Response(status_code=400)
    except Exception as error:
        return JSONResponse(refusal(error), 422)


async def _receive(request: Request) -> Reply:
    # Large files wait on disk, so that a room of uploads does not fill the memory.
    with SpooledTemporaryFile(max_size=2**20) as file:
        async for chunk in request.stream():
            file.write(chunk)
            if file.tell() > MAX_BYTES:
                raise file_too_large(MAX_BYTES)
        file.seek(0)
        return await LANES["uploads"].run(partial(_read, file, request.query_params.get("model")))


def _read(file: IO[bytes], model: str | None) -> Reply:
    # Someone's own network is given a picture as the shipped one would be.
    config = open_model(None if own_model(model) else model).network.config
    size, ink = picture_settings(file, config)
    steps = picture_steps(file, size=size, ink=ink)
    return {
        "pixels": base64.b64encode(steps[-1].preview.tobytes()).decode(),
        "steps": [{"name": step.name, "url": _data_url(step.preview)} for step in steps],
        "warnings": [code for step in steps for code in step.warnings],
    }


def _data_url(image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
