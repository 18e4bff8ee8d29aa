"""Counts and times each request, and gives Prometheus the metrics. A request is named by its route alone."""

import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass

import prometheus_client as prometheus
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from app.library.reading_queue import tasks_by_state
from app.line.deliveries import deliveries_by_state
from app.logs import REQUESTS
from app.web.dependencies import Bearer, TheSite
from app.web.site import Site
from index.catalogue.stores.store import CatalogueError
from index.catalogue.tokens import digest

log = logging.getLogger(REQUESTS)
router = APIRouter(include_in_schema=False)

_REQUESTS = prometheus.Counter("sandarbh_requests", "Requests.", ["method", "route", "status"])
_SECONDS = prometheus.Histogram(
    "sandarbh_request_seconds",
    "Time to answer a request, with any wait for a turn.",
    ["route"],
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60),
)


async def observe(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    began, status = time.monotonic(), 500
    try:
        response = await proceed(request)
        status = response.status_code
        return response
    finally:
        # The path itself may hold a message's link, and the query a question.
        route = getattr(request.scope.get("route"), "path", "other")
        method = request.method if request.method in ("GET", "POST") else "other"
        _REQUESTS.labels(method, route, status).inc()
        seconds = time.monotonic() - began
        _SECONDS.labels(route).observe(seconds)
        fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 3)}
        log.info("Request", extra={"fields": fields})


@router.get("/metrics")
def metrics(bearer: Bearer, site: TheSite) -> Response:
    """Prometheus's metrics.

    Its token is a setting, so that it can still be checked while the catalogue is down.
    """
    token = site.services.settings.metrics_token
    if not (
        token
        and bearer
        and secrets.compare_digest(digest(bearer.credentials), digest(token.get_secret_value()))
    ):
        raise HTTPException(
            401, "The token in SANDARBH_METRICS_TOKEN is needed.", {"WWW-Authenticate": "Bearer"}
        )
    exposition = prometheus.generate_latest() + prometheus.generate_latest(_Gauges(site))
    return Response(exposition, media_type=prometheus.CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Gauges(Collector):
    site: Site

    def collect(self) -> Iterator[GaugeMetricFamily]:
        finder = self.site.answer_service.finder
        yield GaugeMetricFamily("sandarbh_searches_running", "Searches under way.", finder.limiter.running)
        yield GaugeMetricFamily("sandarbh_questions_waiting", "Questions that wait.", finder.limiter.waiting)
        yield GaugeMetricFamily("sandarbh_faults", "Faults on the overview.", len(self.site.jobs.faults))
        if finder.language_model:
            ready = finder.language_model.state == "ready"
            yield GaugeMetricFamily("sandarbh_reader_ready", "Whether the language model runs.", ready)
        try:
            with self.site.services.catalogue.reading() as db:
                counts = [
                    _by_state("sandarbh_reading_tasks", tasks_by_state(db)),
                    _by_state("sandarbh_outbox_messages", deliveries_by_state(db)),
                ]
        except CatalogueError:
            counts = []
        yield GaugeMetricFamily("sandarbh_catalogue_up", "Whether the catalogue answers.", bool(counts))
        yield from counts


def _by_state(name: str, counts: Mapping[str, int]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(name, "In the catalogue, so the same on every node.", labels=["state"])
    for state, count in counts.items():
        family.add_metric([state], count)
    return family
