"""Everything that the site is made of."""

from app.web import api, pages, signing_in
from app.web.site import Part, Site


def parts_of(site: Site) -> list[Part]:
    return [
        Part([api.router, signing_in.router, pages.router]),
    ]
