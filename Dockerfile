FROM python:3.11-slim AS build
RUN pip install --no-cache-dir 'uv>=0.13,<1'
WORKDIR /source
COPY . .
# uv, so that exclude-newer in pyproject.toml fixes the versions.
RUN uv venv /opt/onmission && uv pip install --python /opt/onmission --compile-bytecode .

FROM python:3.11-slim
RUN useradd --create-home onmission && install -d -o onmission -m 700 /data
COPY --from=build /opt/onmission /opt/onmission
ENV PATH=/opt/onmission/bin:$PATH PYTHONUNBUFFERED=1 ONMISSION_DATA_DIR=/data HF_HOME=/data/models
USER onmission
WORKDIR /home/onmission
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["onmission"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
