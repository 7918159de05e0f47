"""Whether a batch queue admits a job: Kueue's, YuniKorn's or Volcano's."""
