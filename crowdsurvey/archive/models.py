from django.db import models
from django.utils import timezone

from crowdsurvey.seasons.models import Season


class Export(models.Model):
    """A file that the worker writes, and that is kept for a day."""

    class Kind(models.TextChoices):
        ZIP = "zip", "Data package: everything, with a codebook, for a reviewer or an archive"
        XLSX = "xlsx", "Excel workbook: the tables for analysis, a sheet each"
        CSV = "csv", "One table as CSV"
        PARQUET = "parquet", "One table as Parquet"

    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    season = models.ForeignKey(Season, models.CASCADE, related_name="exports")
    kind = models.CharField(max_length=7, choices=Kind)
    table = models.CharField(max_length=20, default="answers", help_text="For CSV and Parquet.")
    actor = models.CharField(max_length=254)
    at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.CharField(max_length=200, blank=True, help_text="Or why it failed.")
    size = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name

    @property
    def file_name(self) -> str:
        single = self.kind in (self.Kind.CSV, self.Kind.PARQUET)
        marks = [self.season.slug, *["simulated"] * self.season.simulated, *[self.table] * single]
        return f"{'-'.join(marks)}.{self.kind}"


class Piece(models.Model):
    """Part of an export's bytes. Web and worker hosts share nothing but the database."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="pieces")
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Piece of {self.export}"
