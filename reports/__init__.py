"""What leaves a review: exports, PRISMA, the methods text and archives."""
