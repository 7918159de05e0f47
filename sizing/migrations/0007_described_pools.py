from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sizing", "0006_deadlines"),
    ]

    operations = [
        migrations.AddField(
            model_name="cluster",
            name="pools_json",
            field=models.JSONField(default=list),
        ),
    ]
