"""What is written for people to read: reports, charts, standings pages, grade books and exports."""
