from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sizing", "0005_run_timings"),
    ]

    operations = [
        migrations.AddField(
            model_name="profile",
            name="deadline_minutes",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="profile",
            name="predicted_minutes",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
