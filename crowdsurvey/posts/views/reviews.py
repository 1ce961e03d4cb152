from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from crowdsurvey.posts.models import Prediction
from crowdsurvey.posts.reviews import CorrectionForm, save_review
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


@for_members
def review(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    prediction = get_object_or_404(Prediction, post__season=season, pk=pk)
    back = reverse("tournament", args=[season.slug])
    if prediction.fixture_id:
        back = reverse("game_posts", args=[season.slug, prediction.fixture_id])
    if query := request.GET.urlencode():
        back += f"?{query}"
    rejecting = "reject" in request.POST
    form = CorrectionForm(season, prediction, None if rejecting else request.POST or None)
    if rejecting or form.is_valid():
        verdict = Prediction.Review.REJECTED if rejecting else Prediction.Review.CORRECTED
        save_review(season, prediction, verdict, request.user.email)
        messages.success(request, f"{verdict.label}. Forecasts follow in seconds.")
        return redirect(back)
    context = {"season": season, "prediction": prediction, "form": form, "back": back}
    return render(request, "posts/review.html", context)
