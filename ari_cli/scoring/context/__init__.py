"""What the first pass says about the pairs around a pair."""
