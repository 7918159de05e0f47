from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sizing", "0004_token_cut_offs"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="packed_timings",
            field=models.BinaryField(null=True),
        ),
    ]
