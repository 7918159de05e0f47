"""Will the pods start here? Admission and placement, judged against a snapshot."""
