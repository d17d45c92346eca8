"""Reading a picture however it was saved, and holding one as text within another file."""

import base64
import functools
import io
import math
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps

from storage import limits
from storage.errors import InputError
from storage.outputs import note_input

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_TOO_LARGE = f"the picture is over the limit of {limits.PICTURE_PIXELS / 1e6:g} megapixels"
_QUALITY = 80  # of a lossy WebP, out of 100
_SHRINK = 0.8  # of its sides, each time that a picture proves too large to store


def is_data_url(text: str) -> bool:
    """Whether this text holds a picture itself, and does not name a file."""
    return text.startswith("data:")


def picture_bytes(path: Path) -> bytes:
    """The content of a picture's file."""
    note_input(path)
    try:
        if not path.is_file():
            raise InputError("this is not a file" if path.exists() else "no such file", file=path)
        if path.stat().st_size > limits.PICTURE_BYTES:
            problem = f"the file is over the limit of {limits.PICTURE_BYTES / 1e6:g} MB"
            raise InputError(problem, file=path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=path) from None


def data_url_bytes(url: str) -> bytes:
    """The content of the file that a `data:` URL holds."""
    try:
        return base64.b64decode(url.partition(";base64,")[2])
    except ValueError:
        raise InputError("the picture is damaged: it is not valid base64") from None


def decode_picture(content: bytes, longest: int) -> tuple[Image.Image, tuple[int, int]]:
    """A file's picture as upright sRGB with alpha, and its full size once upright.

    It is scaled down to at most `longest` pixels each way, and has none of the file's metadata.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # of size, and of odd tags
            image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
            short, long = sorted(image.size)
            if short * long > limits.PICTURE_PIXELS:
                raise Image.DecompressionBombError
            # A JPEG decodes much faster at a fraction of its size.
            least = (max(side * longest // long, 1) for side in image.size)
            image.draft(None, (next(least), next(least)))
            image = _as_srgb(ImageOps.exif_transpose(image), longest)
    except Image.DecompressionBombError:
        raise InputError(f"{_TOO_LARGE}; scale it down") from None
    except Image.UnidentifiedImageError:
        problem = "this is no picture that evogait reads, or a damaged one"
        raise InputError(f"{problem}; save it as PNG, JPEG or WebP") from None
    except Exception as error:  # a broken file fails in many ways
        raise InputError(f"the picture is damaged: {str(error)[:80]}") from None
    return image, (long, short) if image.width >= image.height else (short, long)


def _as_srgb(image: Image.Image, longest: int) -> Image.Image:
    """Convert a picture of any mode to RGBA, by its colour profile if it has one, and shrink it."""
    profile, is_cmyk = image.info.get("icc_profile"), image.mode == "CMYK"
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
        levels = np.asarray(image)
        alpha = 255 * (levels != image.info.get("transparency", -1))
        image = Image.fromarray(np.dstack([(levels >> 8).clip(0, 255), alpha]).astype(np.uint8))
    if not is_cmyk:  # a CMYK profile needs the picture still in CMYK
        image = image.convert("RGBA")
    image.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    if profile:
        try:
            theirs = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            ours = ImageCms.createProfile("sRGB")
            mode = "RGB" if is_cmyk else "RGBA"
            image = ImageCms.profileToProfile(image, theirs, ours, outputMode=mode) or image
        except (OSError, ImageCms.PyCMSError):
            pass  # the profile is broken or is one for grey, so the levels stand as they are
    return Image.fromarray(np.asarray(image.convert("RGBA")))


def compact_data_url(image: Image.Image, most_bytes: int) -> str:
    """A picture as a WebP in a `data:` URL: exact if that fits, or else lossy and then smaller."""
    content = _encoded(image, "WEBP", lossless=True, method=1, quality=25)
    while len(content) > most_bytes:
        content = _encoded(image, "WEBP", quality=_QUALITY, method=2)
        smaller = (max(round(side * _SHRINK), 1) for side in image.size)
        image = image.resize((next(smaller), next(smaller)), Image.Resampling.LANCZOS)
    return f"data:image/webp;base64,{base64.b64encode(content).decode()}"


def png_bytes(image: Image.Image) -> bytes:
    """The content of a PNG file of this picture."""
    return _encoded(image, "PNG")


@functools.lru_cache(32)
def stored_picture(url: str) -> Image.Image:
    """The picture in a `data:` URL, as RGBA. It is shared between callers, so leave it as it is."""
    image, _full_size = decode_picture(data_url_bytes(url), limits.PICTURE_SIDE)
    return image


def enlarged(image: Image.Image, min_side: int) -> Image.Image:
    """A picture with at least `min_side` pixels along its longer side. Pixel art stays crisp."""
    factor = math.ceil(min_side / max(image.size))
    return image.resize((factor * image.width, factor * image.height), Image.Resampling.NEAREST)


def _encoded(image: Image.Image, kind: str, **options: int) -> bytes:
    """The content of a file of this picture. `kind` is Pillow's name for the format."""
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
