# Reads the done event of an embed request for three texts, and says which of the others is nearer to the first.
/"vectors"/ {
	sub(/.*\[\[/, ""); sub(/\]\].*/, "")
	split($0, vectors, /\],\[/)
	size = split(vectors[1], first, ","); split(vectors[2], second, ","); split(vectors[3], third, ",")
	for (i = 1; i <= size; i++) lead += first[i] * (second[i] - third[i])
	print (lead > 0.2 ? "second" : lead < -0.2 ? "third" : "neither")
}
