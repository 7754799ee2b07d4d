# make test-slurm runs jobs on a one-node Slurm that the test starts on loopback

test-slurm: $(PROGRAM)
	deploy/install-packages test slurm
	$(PYTHON) -m pytest tests/slurm

.PHONY: test-slurm
