FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
# uv follows pyproject.toml in leaving out the parts of MediaPipe that we never use, and the OpenCV that needs libGL.
RUN UV_PROJECT_ENVIRONMENT=/opt/ladon UV_COMPILE_BYTECODE=1 uv sync --no-cache --no-dev --no-editable --extra postgres

FROM python:3.12-slim
COPY --from=build /opt/ladon /opt/ladon
RUN useradd --uid 1000 ladon && install -d -o ladon /data
USER ladon
ENV PATH=/opt/ladon/bin:$PATH LADON_DATA=/data
VOLUME /data
EXPOSE 8000 8001
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["ladon"]
CMD ["serve", "--lan", "--no-browser"]
