from django.urls import path

from crowdsurvey.posts.views import authors, games, reviews, sentences, tournament

urlpatterns = [
    path("posts/", games.game_list, name="posts"),
    path("posts/games/<int:pk>/", games.game, name="game_posts"),
    path("posts/predictions/<int:pk>/", reviews.review, name="review_prediction"),
    path("posts/authors/", authors.author_list, name="post_authors"),
    path("posts/tournament/", tournament.page, name="tournament"),
    path("posts/tournament.svg", tournament.chart, name="tournament_chart"),
    path("posts/try/", sentences.try_one, name="try_sentence"),
]
