import { testJobs } from "./test-jobs.js";

testJobs("secrets");
