from django.urls import path

from observability.dashboard.pages.reviews import conversation, views

urlpatterns = [
    path("agents/<slug:slug>/review/", views.review, name="review"),
    path("agents/<slug:slug>/review/save/", views.save_review, name="save-review"),
    path("agents/<slug:slug>/review/start/", views.start, name="start-review"),
    path("agents/<slug:slug>/review/questions/", conversation.add_question, name="add-question"),
    path("agents/<slug:slug>/review/suggestions/", conversation.change_suggestion, name="change-suggestion"),
    path("agents/<slug:slug>/review/follow-ups/", conversation.follow_up, name="add-follow-up"),
    path("agents/<slug:slug>/delivered/", conversation.mark_delivered, name="mark-delivered"),
    path("questions/<int:pk>/edit/", conversation.edit_question, name="edit-question"),
    path("questions/<int:pk>/drop/", conversation.drop_question, name="drop-question"),
    path("questions/<int:pk>/approve/", conversation.approve, name="approve-answer"),
    path("follow-ups/<int:pk>/close/", conversation.close_follow_up, name="close-follow-up"),
    path("reviews/", views.reviews, name="reviews"),
    path("reviews/<int:pk>/", views.completed_review, name="completed-review"),
]
