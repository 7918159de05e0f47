"""Amazon EMR on EKS: a StartJobRun request, as a document or as the AWS command."""

FORMAT = "emr"
