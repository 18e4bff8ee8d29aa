FROM python:3.11-slim-bookworm AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
       libgomp1 tesseract-ocr tesseract-ocr-eng tesseract-ocr-hin tesseract-ocr-mar tesseract-ocr-osd tzdata \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/sandarbh/bin:$PATH SANDARBH_MODELS=/opt/models

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends build-essential git
WORKDIR /source
COPY pins.txt .
# llama.cpp is built for this processor. For an image that runs on others, give -DGGML_NATIVE=OFF.
ARG CMAKE_ARGS=""
RUN python -m venv /opt/sandarbh \
    && CMAKE_ARGS="-DLLAVA_BUILD=OFF $CMAKE_ARGS" CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) \
       /opt/sandarbh/bin/pip install -c pins.txt llama-cpp-python
COPY . .
RUN pip install -c pins.txt . && sandarbh models

FROM base
RUN useradd --uid 10001 --create-home sandarbh && install -d -o sandarbh -m 700 /data
COPY --from=build /opt/sandarbh /opt/sandarbh
COPY --from=build --chown=sandarbh /opt/models /opt/models
USER sandarbh
ENV SANDARBH_DATA=/data SANDARBH_LOG_FORMAT=json
VOLUME /data
EXPOSE 8000
# A new node builds its indexes before it answers.
HEALTHCHECK --timeout=10s --start-period=10m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["sandarbh"]
CMD ["serve", "--host", "0.0.0.0"]
