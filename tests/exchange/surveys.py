"""Made-up Qualtrics exports."""

import csv
import io
import json

STANDARD = [
    "StartDate",
    "EndDate",
    "Status",
    "IPAddress",
    "Progress",
    "Duration (in seconds)",
    "Finished",
    "RecordedDate",
    "ResponseId",
    "RecipientLastName",
    "RecipientFirstName",
    "RecipientEmail",
    "ExternalReference",
    "LocationLatitude",
    "LocationLongitude",
    "DistributionChannel",
    "UserLanguage",
]
PERSONAL = ["192.0.2.77", "Lastname", "Firstname", "who@example.org", "ref-9", "48.137", "11.575"]
WEEKLY = {
    "layout": "qualtrics",
    "columns": {
        "participant": "ResponseId",
        "pick": "who will win",
        "confidence": "how confident",
        "agreement": "will agree",
    },
}


def about(*games):
    return [
        text
        for game in games
        for text in (f"Who will win {game}?", "How confident are you?", "What % will agree?")
    ]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def export(questions, *responses, header_rows=3):
    """A response is its status, its identifier and its answers, separated by commas."""
    names = STANDARD + [f"Q{at}" for at in range(1, len(questions) + 1)]
    texts = [name.replace("Id", " ID") for name in STANDARD] + questions
    rows = [names, texts, [json.dumps({"ImportId": name}) for name in names]][:header_rows]
    for response in responses:
        status, identifier, *answers = response.split(",")
        address, *rest = PERSONAL
        day = "2023-09-08 10:00:00"
        rows.append([day, day, status, address, 100, 60, 1, day, identifier, *rest, "", "EN"])
        rows[-1] += answers
    return as_csv(rows)
