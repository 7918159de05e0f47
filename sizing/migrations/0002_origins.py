import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sizing", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="profile",
            name="is_edited",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="revision",
            name="settings",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="revision",
            name="source_text",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="%(class)ss",
                to="sizing.sourcetext",
            ),
        ),
        migrations.CreateModel(
            name="Origin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("job_json", models.TextField()),
                ("source_path", models.TextField(blank=True)),
                ("read_options_json", models.TextField(default="{}")),
                ("key", models.CharField(max_length=320)),
                (
                    "profile",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="origin",
                        to="sizing.profile",
                    ),
                ),
                (
                    "source_text",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="sizing.sourcetext",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
