# One image serves as the API, the workers and the scheduler. docker-compose.yml gives each its command.

FROM python:3.13-slim-trixie AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# The wheel. Its build hook compiles the front end.
FROM base AS wheel
WORKDIR /source
COPY requirements/build.txt requirements/
RUN pip install --require-hashes --requirement requirements/build.txt
COPY . .
RUN pip wheel --no-deps --no-build-isolation --wheel-dir /wheel .

FROM base AS packages
COPY requirements/runtime.txt /
RUN python -m venv /opt/pmemdash && /opt/pmemdash/bin/pip install --require-hashes --requirement /runtime.txt
COPY --from=wheel /wheel /wheel
RUN /opt/pmemdash/bin/pip install --no-index /wheel/*.whl

FROM base
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home pmemdash \
    && install --directory --owner pmemdash --group pmemdash /secrets/app /secrets/postgres /secrets/redis
COPY --from=packages /opt/pmemdash /opt/pmemdash
COPY --chmod=755 docker/make-secrets.sh /usr/local/bin/make-secrets
COPY --chmod=755 docker/with-secrets.sh /usr/local/bin/with-secrets
ENV PATH=/opt/pmemdash/bin:$PATH PMEMDASH_PULSE_DIR=/tmp PMEMDASH_LOG_FORMAT=json
USER 10001:10001
WORKDIR /home/pmemdash
EXPOSE 8080
ENTRYPOINT ["with-secrets"]
CMD ["python", "-m", "pmemdash.serving", "--host", "0.0.0.0", "--port", "8080"]
