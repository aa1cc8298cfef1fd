import json

from django.test import Client


class Api:
    def __init__(self, token):
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    def call(self, method, path, body=None):
        data = body if isinstance(body, bytes | str) else "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1{path}", data, "application/json")

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, body):
        return self.call("POST", path, body)

    def patch(self, path, body):
        return self.call("PATCH", path, body)
