# Built from the repository's root, by compose.yaml.

FROM caddy:2.11 AS proxy
RUN adduser -D -u 10001 proxy && chown -R proxy /data /config
COPY deploy/Caddyfile /etc/caddy/Caddyfile
USER 10001

FROM python:3.13-slim AS build
WORKDIR /src
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# The libraries come first, so that a change to our code does not fetch them again.
COPY requirements.txt ./
RUN python -m venv /opt/crowdsurvey \
    && /opt/crowdsurvey/bin/pip install --requirement requirements.txt
COPY . ./
RUN /opt/crowdsurvey/bin/pip install --no-deps . && /opt/crowdsurvey/bin/pip check

FROM python:3.13-slim AS app
RUN useradd --uid 10001 --create-home crowdsurvey \
    && install --directory --owner crowdsurvey --mode 700 /data
COPY --from=build /opt/crowdsurvey /opt/crowdsurvey
ENV PATH=/opt/crowdsurvey/bin:$PATH CROWDSURVEY_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["crowdsurvey", "serve", "--host", "0.0.0.0"]
