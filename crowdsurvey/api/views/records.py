"""Exports, and the chain of seals."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.api import throttling
from crowdsurvey.api.errors import Conflict
from crowdsurvey.api.fields import Input
from crowdsurvey.api.pagination import PageQuery
from crowdsurvey.api.views.base import SeasonView, find, lists
from crowdsurvey.archive import exports
from crowdsurvey.archive.codebook import TIDY
from crowdsurvey.archive.models import Export
from crowdsurvey.archive.views import file_response
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.models import Seal


class ExportSerializer(serializers.ModelSerializer):
    file_name = serializers.CharField()

    class Meta:
        model = Export
        fields = read_only_fields = [
            "id",
            "kind",
            "at",
            "state",
            "progress",
            "file_name",
            "size",
            "sha256",
        ]


class NewExport(Input):
    kind = serializers.ChoiceField(Export.Kind.choices)
    table = serializers.ChoiceField(list(TIDY), default="answers", help_text="For CSV and Parquet.")


class Exports(SeasonView):
    query_class = PageQuery
    researchers_write = True

    @lists(ExportSerializer, "exports")
    def get(self, request: Request, slug: str) -> Response:
        """Recent exports."""
        return self.page(ExportSerializer, self.season.exports.all())

    @extend_schema(
        operation_id="start_export", request=NewExport, responses={202: ExportSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Ask for an export. The worker writes it: read it until its state is `ready`."""
        wanted = self.body(NewExport)
        self.throttle(throttling.HEAVY)
        export = exports.start(self.season, actor=self.user.email, **wanted)
        return self.reply(ExportSerializer, export, 202)


class OneExport(SeasonView):
    @extend_schema(operation_id="get_export", responses=ExportSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """How far an export has got."""
        return self.reply(ExportSerializer, find(self.season.exports.all(), pk))


class ExportFile(SeasonView):
    @extend_schema(
        operation_id="download_export",
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, pk: int) -> StreamingHttpResponse:
        """A finished export's file."""
        export = find(self.season.exports.all(), pk)
        if export.state != Export.State.READY:
            raise Conflict(
                f"The export's state is {export.state}. {export.progress}".strip(), "not_ready"
            )
        return file_response(export)


class SealSerializer(serializers.ModelSerializer):
    class Meta:
        model = Seal
        fields = read_only_fields = ["number", "kind", "subject", "cause", "body", "hash"]


class Seals(SeasonView):
    query_class = PageQuery

    @lists(SealSerializer, "seals", head=SealSerializer(allow_null=True, help_text="The latest."))
    def get(self, request: Request, slug: str) -> Response:
        """The chain of seals, oldest first, and its head."""
        seals = self.season.seals.defer("added", "removed")
        head = chain.head(self.season)
        response = self.page(SealSerializer, seals.filter(number__lte=head.number if head else 0))
        response.data["head"] = head and SealSerializer(head).data
        return response
