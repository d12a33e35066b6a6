document.title = "A stand-in for the built app, for the tests of how it is served";
