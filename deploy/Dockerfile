# From the top of the checkout: docker build -f deploy/Dockerfile -t sparkgauge .
FROM python:3.11-slim AS build
ENV VENV=/opt/sparkgauge
WORKDIR /src
COPY pyproject.toml requirements.txt README.md ./
COPY sparkgauge sparkgauge
COPY sizing sizing
COPY api api
COPY frontend frontend
COPY templates templates
RUN python3 -m venv "$VENV" && "$VENV/bin/pip" install --no-cache-dir .

FROM python:3.11-slim
COPY --from=build /opt/sparkgauge /opt/sparkgauge
# Nothing is written outside /tmp, so the root file system can be read-only.
ENV PATH=/opt/sparkgauge/bin:$PATH
ENV HOME=/tmp
ENV SPARKGAUGE_LOG_FORMAT=json
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["sparkgauge"]
CMD ["web", "--host", "0.0.0.0"]
